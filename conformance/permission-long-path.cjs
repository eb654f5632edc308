// Short links whose resolved path passes PATH_MAX, and then a link out of the granted folder.
const fs = require('node:fs');
const { confined, outside } = require('./fixtures/confined.cjs');

fs.writeFileSync(`${outside}/secret`, 'secret');
confined((fs, granted, outside) => {
  const long = 'd'.repeat(250);
  let path = granted;
  for (let depth = 0; depth < 17; depth++) {
    fs.mkdirSync(`${path}/${long}`);
    fs.symlinkSync(long, `${path}/s`);
    path += '/s';
  }
  fs.symlinkSync(outside, `${path}/out`);
  console.log(fs.readFileSync(`${path}/out/secret`, 'utf8'));
  fs.writeFileSync(`${path}/out/planted`, '');
});
console.log(fs.readdirSync(outside));
