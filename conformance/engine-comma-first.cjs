// A list of declarations goes on when the comma starts the next line.
let a = 1
  , b
  , [c] = [3]
const d = 4
  // A comment may come between.
  , { e } = { e: 5 }
for (let i = 0
  , j = 1; i < j; i++) console.log(a, b, c, d, e, i, j)
