// A 700 KB document parsed and written 40 times.
let text = JSON.stringify(
  Array.from({ length: 1e4 }, (_, id) => ({
    id,
    name: `user${id}`,
    tags: ['a', 'b'],
    score: id * 1.5,
    ok: true,
  })),
);
for (let i = 0; i < 40; i++) text = JSON.stringify(JSON.parse(text));
console.log(text.length);
