// fs-extra issue 967: copy finds that the destination is missing, and another copy then makes it.
// MENDED=1 waits for the first copy.
const fs = require('fs-extra');
const t = require('./lib/common.cjs');

const root = t.folderWith('fonts/serif', 'images/logo');
const copy = (name) => (done) => fs.copy(`${root}/${name}`, `${root}/static`, done);
t.overlap(copy('fonts'), copy('images'), () => fs.readdirSync(`${root}/static`).length === 2);
