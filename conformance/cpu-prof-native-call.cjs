// A profile charges the time of a long native call to the function that made it, not to the one that runs next.
const fs = require('node:fs');
const dir = fs.mkdtempSync(require('node:os').tmpdir() + '/prof-');
fs.writeFileSync(`${dir}/a.js`, `
function checkPassword() { return require('node:crypto').pbkdf2Sync('x', 'salt', 150000, 32, 'sha512'); }
function reply(key) { let s = ''; for (let i = 0; i < 3000; i++) s += key[i % 32]; return s; }
(function next(n) { reply(checkPassword()); if (n) setTimeout(next, 5, n - 1); })(7);`);
require('node:child_process').spawnSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=p.json', 'a.js'], { cwd: dir });
const { nodes, samples, timeDeltas } = JSON.parse(fs.readFileSync(`${dir}/p.json`));
const byId = new Map(nodes.map((n) => [n.id, n])), total = { checkPassword: 0, reply: 0 };
for (const n of nodes) for (const c of n.children ?? []) byId.get(c).up = n;
samples.forEach((id, i) => { for (let n = byId.get(id); n; n = n.up) if (n.callFrame.functionName in total) total[n.callFrame.functionName] += timeDeltas[i]; });
console.log('checkPassword has over 80% of the time:', total.checkPassword > 4 * total.reply);
fs.rmSync(dir, { recursive: true });
