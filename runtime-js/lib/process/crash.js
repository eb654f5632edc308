// What the command prints for an uncaught error.

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { readSource } from 'native:process';

const LONGEST_LINE_SHOWN = 500;
const OWN_FRAME = /^ +at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*|\[eval\]):(\d+):(\d+)\)?$/m;

/** The line of the script that made the error, with a caret. A syntax error's stack starts with its own. */
function pointAtSource(error) {
  const stack = error?.stack;
  const frame = typeof stack === 'string' && !/^.*:\d+\n/.test(stack) && OWN_FRAME.exec(stack);
  if (!frame) return '';
  const [, file, line, column] = frame;
  const path = file.startsWith('file:') ? load('url/convert.js').fileURLToPath(file) : file;
  const source =
    file === '[eval]'
      ? (runtimeOptions.program.eval ?? runtimeOptions.program.print.value)
      : readSource(path);
  const text = source?.split(/\r?\n/)[line - 1];
  if (text === undefined || text.length > LONGEST_LINE_SHOWN) return '';
  return `${file}:${line}\n${text}\n${text.slice(0, column - 1).replace(/[^\t]/g, ' ')}^\n\n`;
}

export function describeCrash(error) {
  const shown =
    typeof error === 'string' ? error : load('util/inspect/index.js').inspect(error, { depth: 5 });
  const place = pointAtSource(error);
  // For `--eval`, Node leaves the stack's first line as it is, without the name of the error's class.
  const text = place.startsWith('[eval]') ? shown.replace(/.*/, () => error.stack.split('\n', 1)[0]) : shown;
  return `${place}${text}\n`;
}
