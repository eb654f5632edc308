// The classes of fetch word their errors as undici does, and the other web classes with Node's codes.
const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

for (const Class of [URLSearchParams, Headers, FormData]) {
  const pairs = new Class();
  pairs.append('a', '1');
  const iterator = pairs.entries();
  pairs.append('b', '2');
  console.log(iterator.next(), iterator, `${iterator}`, Object.getOwnPropertyNames(Object.getPrototypeOf(iterator)));
  console.log([...pairs.keys()], [...pairs.values()], pairs[Symbol.iterator] === pairs.entries);
  pairs.forEach(function (value, name, owner) {
    'use strict';
    console.log(name, value, owner === pairs, typeof this);
  });
  attempt(() => iterator.next.call({}));
  attempt(() => pairs.forEach());
  attempt(() => pairs.forEach(1));
  attempt(() => pairs.append('a'));
}
attempt(() => new Headers({ a: '\u0100' }));
attempt(() => new ReadableStream(1));
attempt(() => new CloseEvent());
attempt(() => new CustomEvent());
console.log(new File([], '\ud800').name, new URLSearchParams([['\ud800', '']]).toString());
