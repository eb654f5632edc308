// ncp issue 141: two copies into one missing folder both try to make it.
// No release mends it, so MENDED=1 waits for the first copy.
const fs = require('node:fs');
const { ncp } = require('ncp');
const t = require('./lib/common.cjs');

const root = t.folderWith('bin/tool', 'lib/index');
const copy = (name) => (done) => ncp(`${root}/${name}`, `${root}/out`, (errors) => done(errors?.[0] ?? errors));
t.overlap(copy('bin'), copy('lib'), () => fs.readdirSync(`${root}/out`).length === 2);
