// Watching a path that does not exist throws, unless the caller says otherwise.
const fs = require('node:fs');

for (const options of [{}, { throwIfNoEntry: false }]) {
  try {
    fs.watch(`${__filename}.missing`, options).close();
    console.log('no error');
  } catch ({ code }) {
    console.log(code);
  }
}
