// json-file-store issue 22: the renames of two saves can land in either order, so the older value wins.
// No release mends it, so MENDED=1 waits for the first save.
const Store = require('jfs');
const t = require('./lib/common.cjs');

const store = new Store(t.folder());
const save = (revision) => (done) => store.save('page', { revision }, done);
t.overlap(save(1), save(2), () => store.getSync('page').revision === 2);
