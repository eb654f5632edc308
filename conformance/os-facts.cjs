// The shapes of what node:os returns, and its errors.
const os = require('node:os');

console.log(['hostname', 'release', 'uptime', 'totalmem', 'freemem', 'homedir'].map((name) => typeof os[name]()));
console.log(Object.keys(os.cpus()[0].times), os.loadavg().length, Object.keys(os.userInfo()), os.freemem() <= os.totalmem());
console.log(Object.values(os.networkInterfaces()).flat().find(({ address }) => address === '127.0.0.1'));
console.log(os.constants.signals.SIGKILL, os.constants.errno.ENOENT, require('node:constants').O_RDONLY, `${os.type}`);
process.env.TMPDIR = '/scratch/';
console.log(os.tmpdir());
for (const bad of [() => os.getPriority(-1), () => os.setPriority(0, 20)]) {
  try {
    bad();
  } catch ({ name, code, message }) {
    console.log(name, code, message);
  }
}
