// A task runner: yargs reads the command line, and execa runs, pipes, times out and talks to child processes.
import { execa, execaNode, execaSync } from 'execa';
import yargs from 'yargs';
import { scratchFolder } from '../support/index.cjs';

const parser = yargs()
  .scriptName('tasks')
  .locale('en')
  .command('run <task>', 'Run a task', (command) => command.option('retries', { type: 'number', default: 1, alias: 'r' }))
  .option('dry-run', { type: 'boolean', describe: 'Only show what would run' })
  .strict()
  .wrap(70);
for (const line of ['run build -r 3 --dry-run', 'run build --colour']) {
  parser.parse(line, (error, { task, retries, dryRun }) => console.log(error?.message ?? { task, retries, dryRun }));
}
console.log(await parser.getHelp());

console.log((await execa({ input: 'b\na\n' })`sort`.pipe`tr a-z A-Z`).stdout, execaSync('echo', ['two words']).stdout);
const failure = await execa('sh', ['-c', 'echo oops >&2; exit 3']).catch((error) => error);
console.log(failure.exitCode, failure.stderr);
const slow = await execa('sleep', ['30'], { timeout: 50, reject: false });
console.log(slow.timedOut, slow.signal, (await execa('no-such-program', { reject: false })).code);

const folder = scratchFolder({ 'child.cjs': "process.once('message', (numbers) => process.send(new Set(numbers)));" });
console.log((await execaNode(`${folder}/child.cjs`, { ipcInput: [1, 1, 2] })).ipcOutput);
