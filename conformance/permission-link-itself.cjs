// unlink, rename and lstat act on a link, not on where it leads.
const fs = require('node:fs');
const { confined, granted, outside } = require('./fixtures/confined.cjs');

fs.symlinkSync(granted, `${outside}/a`);
fs.symlinkSync(granted, `${outside}/b`);
fs.symlinkSync(outside, `${granted}/own`);
confined((fs, _granted, outside) => fs.unlinkSync(`${outside}/a`));
confined((fs, granted, outside) => {
  fs.writeFileSync(`${granted}/x`, 'planted');
  fs.renameSync(`${granted}/x`, `${outside}/b`);
});
confined((fs, granted) => fs.unlinkSync(`${granted}/own`));
console.log(fs.readdirSync(outside, { withFileTypes: true }).map((it) => `${it.name} link=${it.isSymbolicLink()}`));
