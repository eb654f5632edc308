// A function assigned to a property is named after it in stacks, and eval frames say where the eval was.
const top = (e) =>
  e.stack
    .split('\n')[1]
    .trim()
    .replaceAll(__filename, 'file')
    .replace(/:\d+:\d+/g, '');
function Old() {}
Old.prototype.run = function () {
  return new Error();
};
exports.make = () => new Error();
const { run } = Old.prototype,
  { make } = exports;
for (const e of [
  run(),
  make(),
  eval('new Error()'),
  new Function('return new Error()')(),
  new (class Shop {
    get stock() {
      return new Error();
    }
  })().stock,
])
  console.log(top(e));
