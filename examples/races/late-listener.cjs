// The event can fire while the program awaits something else, and is then missed.
const { EventEmitter, once } = require('node:events');
const { readFile, stat } = require('node:fs/promises');

function connect() {
  const database = new EventEmitter();
  readFile(__filename).then(() => database.emit('ready'));
  return database;
}

async function main() {
  const database = connect();
  await stat(__dirname);
  await once(database, 'ready');
  console.log('serving');
}

main();
