// `coil --run SCRIPT`: a script of the nearest package.json, without npm's start-up or its hooks.

import childProcess from '../child_process/index.js';
import fs from '../fs/index.js';
import path from '../path/index.js';

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function foldersFrom(folder) {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersFrom(parent)];
}

/** Returns `{ command }`, or `{ problem }` to tell the user. */
function findCommand(manifestPath, name) {
  let scripts;
  try {
    ({ scripts } = JSON.parse(fs.readFileSync(manifestPath, 'utf8').replace(/^\uFEFF/, '')));
  } catch {
    return { problem: `Can't parse ${manifestPath}` };
  }
  if (Object(scripts) !== scripts) return { problem: `Can't find "scripts" field in ${manifestPath}` };
  if (!Object.hasOwn(scripts, name)) {
    const choices = Object.entries(scripts).filter(([, command]) => typeof command === 'string');
    const list = choices.map(([choice, command]) => `\n  ${choice}: ${command}`).join('');
    return { problem: `Missing script: "${name}" for ${manifestPath}\n\nAvailable scripts are:${list}` };
  }
  if (typeof scripts[name] === 'string') return { command: scripts[name] };
  return { problem: `Script "${name}" is unexpectedly not a string for ${manifestPath}` };
}

export function runScript(name, args) {
  const folders = foldersFrom(process.cwd());
  const manifestPath = folders.map((folder) => path.join(folder, 'package.json')).find(fs.existsSync);
  const { command, problem } = manifestPath
    ? findCommand(manifestPath, name)
    : { problem: `Can't find package.json for directory ${folders[0]}` };
  if (problem) {
    console.error(problem);
    process.exitCode = 1;
    return;
  }
  const tools = folders.map((folder) => path.join(folder, 'node_modules/.bin')).filter(fs.existsSync);
  const env = {
    ...process.env,
    PATH: [...tools, process.env.PATH].filter(Boolean).join(path.delimiter),
    NODE_RUN_SCRIPT_NAME: name,
    NODE_RUN_PACKAGE_JSON_PATH: manifestPath,
  };
  const options = { shell: true, stdio: 'inherit', cwd: path.dirname(manifestPath), env };
  const child = childProcess.spawn([command, ...args.map(quoted)].join(' '), options);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => {
    process.exitCode = code ?? 1;
  });
}
