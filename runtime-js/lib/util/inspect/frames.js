// Makes the frames of a long or coloured stack easier to read.

import { load } from 'native:loader';

const LEAST_COLLAPSED = 3;
/** Longer cycles of calls are left as they are, which keeps the search linear. */
const LONGEST_CYCLE = 64;

/** The block of frames at `start` whose immediate repeats cover the most lines. */
function bestRepeat(frames, start) {
  let best = { period: 1, hidden: 0 };
  for (let period = 1; period <= LONGEST_CYCLE && start + 2 * period <= frames.length; period++) {
    let matched = 0;
    while (frames[start + matched] === frames[start + period + matched]) matched++;
    const hidden = matched - (matched % period);
    if (hidden > best.hidden) best = { period, hidden };
  }
  return best;
}

/** Replaces the frames that recursion repeats with a count. */
export function collapseRepeats(frames, stylize) {
  const lines = [];
  for (let start = 0; start < frames.length; ) {
    const { period, hidden } = bestRepeat(frames, start);
    if (hidden < LEAST_COLLAPSED) {
      lines.push(frames[start++]);
      continue;
    }
    const block = hidden === period ? 'lines ' : `${period} lines ${hidden / period} times`;
    const note = `    ... collapsed ${hidden} duplicate lines matching above ${block}...`;
    lines.push(...frames.slice(start, start + period), stylize(note, 'undefined'));
    start += period + hidden;
  }
  return lines;
}

function dimDirectory(frame, directory, dim) {
  let start = frame.indexOf(`${directory}/`);
  if (start === -1) return frame;
  const end = start + directory.length + 1;
  if (frame.endsWith('file://', start)) start -= 'file://'.length;
  const isBracketed = frame[start - 1] === '(' && frame.endsWith(')');
  if (!isBracketed) return frame.slice(0, start) + dim(frame.slice(start, end)) + frame.slice(end);
  return frame.slice(0, start - 1) + dim(frame.slice(start - 1, end)) + frame.slice(end, -1) + dim(')');
}

function workingDirectories() {
  try {
    const cwd = process.cwd();
    return [cwd, load('url/convert.js').pathToFileURL(cwd).href];
  } catch {
    // The directory has been removed.
    return [];
  }
}

/** Dims the runtime's own frames and the working directory, and underlines the names of packages. */
export function highlight(frames, stylize) {
  const dim = (text) => stylize(text, 'undefined');
  const directories = workingDirectories();
  return frames.map((frame) => {
    if (/^ {4}at (.* \()?(node|coil):.+:\d+:\d+\)?$/.test(frame)) return dim(frame);
    const marked = frame.replace(/(?<=node_modules[/\\])(@[^/\\]+[/\\])?[^/\\]+/g, (name) =>
      stylize(name, 'module'),
    );
    const directory = directories.find((candidate) => marked.includes(`${candidate}/`));
    return directory === undefined ? marked : dimDirectory(marked, directory, dim);
  });
}
