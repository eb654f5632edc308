// Lines survive any division into chunks, and a terminal's keys edit, complete and recall them.
import readline from 'node:readline';
import { PassThrough, Readable } from 'node:stream';
const chunks = [...Buffer.from('één\r\ntwo\r\rlast')].map((byte) => Buffer.of(byte));
console.log(await Array.fromAsync(readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity })));

const input = new PassThrough();
const output = new PassThrough();
const completer = (typed) => [['harbour', 'harpoon'].filter((word) => word.startsWith(typed)), typed];
const terminal = readline.createInterface({ input, output, terminal: true, completer });
terminal.on('line', (line) => console.log(`line: ${line}`));
for (const keys of ['wrld\x1b[D\x1b[D\x1b[Do\x01hello \r\n', 'h', '\t', 'p', '\t', '\n', '\x1b[A\x1b[A\x17there\r', 'cut this\x1bb\x0b\x01\x19 \r']) input.write(keys);
await new Promise((done) => setImmediate(done));
console.log(terminal.history, `${output.read()}`.includes('> hello there'));
input.once('keypress', (text, key) => console.log(text, key));
input.write('\x1b[1;5C');
terminal.close();
try { terminal.question('late?', () => {}); } catch (e) { console.log(e.code); }

const asking = readline.promises.createInterface({ input: input.resume(), output, terminal: false });
const answer = asking.question('depth? ');
input.write('nine\n');
console.log(await answer, await asking.question('never', { signal: AbortSignal.abort() }).catch((e) => e.name));
asking.close();
