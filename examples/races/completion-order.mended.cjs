// Each result has its own place, whenever it arrives.
const { realpath } = require('node:fs/promises');
const { join } = require('node:path');

const names = ['.', '..', '../..'];
const found = names.map(() => undefined);
Promise.all(
  names.map((name, index) => realpath(join(__dirname, name)).then(() => found.splice(index, 1, name))),
).then(() => console.log(found));
