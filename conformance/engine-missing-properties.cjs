// A place that has learnt that a property is missing must notice when it appears.
const read = (object) => object.wanted;
const warm = (object) => [read(object), read(object), read(object)].join('|');

const base = {};
const middle = Object.create(base);
const object = Object.create(middle);
console.log(warm(object));
base.wanted = 'base';
console.log(warm(object));
delete base.wanted;
console.log(warm(object));
Object.defineProperty(middle, 'wanted', { get: () => 'getter', configurable: true });
console.log(warm(object));
delete middle.wanted;
console.log(warm(object));
Object.setPrototypeOf(middle, new Proxy({}, { get: () => 'proxy' }));
console.log(warm(object));
Object.setPrototypeOf(middle, null);
console.log(warm(object));
object.wanted = 'own';
console.log(warm(object));

function variable() {
  try {
    return notYetDefined;
  } catch (error) {
    return error.name;
  }
}
console.log(variable(), variable(), variable());
globalThis.notYetDefined = 1;
console.log(variable(), variable());

// Objects with many symbols share their layout, and still keep their own values.
const symbols = Array.from({ length: 200 }, (_, i) => Symbol(i));
const made = [30, 30, 200, 200].map((count, n) => {
  const each = {};
  for (let i = 0; i < count; i++) each[symbols[i]] = i + n;
  return each;
});
delete made[0][symbols[5]];
delete made[2][symbols[5]];
console.log(made.map((each) => [each[symbols[5]], each[symbols[29]], each[symbols[199]]]));
made[2][symbols[5]] = 'again';
console.log(made[2][symbols[5]], Reflect.ownKeys(made[2]).at(-1));
