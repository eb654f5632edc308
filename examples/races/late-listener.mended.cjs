// The listener is there before anything is awaited.
const { EventEmitter, once } = require('node:events');
const { readFile, stat } = require('node:fs/promises');

function connect() {
  const database = new EventEmitter();
  readFile(__filename).then(() => database.emit('ready'));
  return database;
}

async function main() {
  const database = connect();
  await Promise.all([once(database, 'ready'), stat(__dirname)]);
  console.log('serving');
}

main();
