// `node:readline/promises`: questions, their cancellation, async completers, and batched cursor movement.
import { createInterface, Readline } from 'node:readline/promises';
import { PassThrough } from 'node:stream';

const turn = () => new Promise(setImmediate);
const outcome = (promise) => promise.then(JSON.stringify, (error) => `${error.name} ${error.code} ${error.cause ?? ''}`.trim());

function session(options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  return { input, lines: createInterface({ input, output, ...options }), shown: () => JSON.stringify(output.read()) };
}

{
  const { input, lines, shown } = session();
  lines.on('line', (line) => console.log('line', line));
  const name = lines.question('Name? ');
  input.write('Zoë\r\nunasked\n');
  console.log(await outcome(name), shown());
  const controller = new AbortController();
  const cancelled = lines.question('Age? ', { signal: controller.signal });
  controller.abort('bored');
  console.log(await outcome(cancelled), shown());
  input.write('late\n');
  console.log(await outcome(lines.question('Never? ', { signal: controller.signal })), shown());
  lines.close();
  console.log(await outcome(lines.question('Closed? ')));
}
{
  const { input, lines } = session();
  setImmediate(() => input.end('one\n\ntwo'));
  console.log(await Array.fromAsync(lines));
}
{
  process.env.TERM = 'xterm';
  const completer = async (line) => [['apple', 'apricot', 'fig'].filter((word) => word.startsWith(line)), line];
  const { input, lines, shown } = session({ terminal: true, completer });
  const fruit = lines.question('> ');
  for (const key of ['a', '\t', 'r', '\t', '\r']) {
    input.write(key);
    await turn();
  }
  console.log(await outcome(fruit), shown(), lines.history);
  const interrupted = lines.question('> ');
  input.write('\x03');
  console.log(await outcome(interrupted));
}
{
  const output = new PassThrough({ encoding: 'utf8' });
  const shown = () => JSON.stringify(output.read());
  const cursor = new Readline(output);
  cursor.cursorTo(2, 3).moveCursor(-1, 2).clearLine(1).clearScreenDown().cursorTo(4);
  console.log(shown(), await cursor.commit(), shown());
  await cursor.clearLine(0).rollback().clearLine(-1).commit();
  console.log(shown());
  new Readline(output, { autoCommit: true }).moveCursor(1, -1);
  await turn();
  console.log(shown());
  for (const misuse of [() => new Readline({}), () => cursor.cursorTo('1'), () => cursor.clearLine(2), () => cursor.moveCursor(1.5, 0)]) {
    console.log(await outcome(Promise.try(misuse)));
  }
}
