// A statement goes on when a comma or its semicolon starts the next line.
let a = 1
  , b
  , [c] = [3]
const d = 4
  // A comment may come between.
  , { e } = { e: 5 }
for (let i = 0
  , j = 1; i < j; i++) console.log(a, b, c, d, e, i, j)
if (!a) console.log('then')
; else console.log('else')
for (const text of ['ab', 'cd']) {
  if (text === 'cd') break
  /a/.test(text) && console.log('a pattern after break')
}
const nothing = () => {
  return
  /x/g.exec('x')
}
console.log(nothing())
