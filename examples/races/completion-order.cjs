// Results are collected in the order in which they complete, not the order in which they were asked for.
const { realpath } = require('node:fs/promises');
const { join } = require('node:path');

const names = ['.', '..', '../..'];
const found = [];
Promise.all(names.map((name) => realpath(join(__dirname, name)).then(() => found.push(name)))).then(() =>
  console.log(found),
);
