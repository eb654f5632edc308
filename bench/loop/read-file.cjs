// 30,000 small files read through promises, 16 in flight.
const { readFile } = require('node:fs/promises');
let reads = 0;
const reader = async () => {
  for (let i = 0; i < 1875; i++) if ((await readFile(__filename, 'utf8')).length) reads++;
};
Promise.all(Array.from({ length: 16 }, reader)).then(() => console.log(reads));
