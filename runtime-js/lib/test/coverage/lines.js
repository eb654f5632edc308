// The lines of a source file, with the `node:coverage` comments that exempt some of them.

const IGNORE_NEXT = /\/\* node:coverage ignore next (\d+ )?\*\//;
const SWITCH = /\/\* node:coverage (enable|disable) \*\//;

export class Lines {
  /** @type {{number: number, start: number, end: number, count: number, isIgnored: boolean}[]} */
  all = [];

  constructor(text) {
    let [start, toIgnore, isEnabled] = [0, 0, true];
    for (const line of text.split(/(?<=\n)/)) {
      const end = start + line.replace(/\r?\n$/, '').length;
      const isIgnored = toIgnore > 0 || !isEnabled;
      this.all.push({ number: this.all.length + 1, start, end, count: start === end ? 1 : 0, isIgnored });
      start += line.length;
      const next = isIgnored ? null : IGNORE_NEXT.exec(line);
      toIgnore = next ? Number(next[1] ?? 1) : Math.max(toIgnore - 1, 0);
      const [, word] = SWITCH.exec(line) ?? [];
      if (word) [isEnabled, toIgnore] = [word === 'enable', 0];
    }
  }

  /** The lines of a text of which only their lengths are known. */
  static ofLengths(lengths) {
    return new Lines(lengths.map((length) => `${' '.repeat(length)}\n`).join(''));
  }

  /** The lines that have a part of the range. */
  touchedBy({ startOffset, endOffset }) {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.all[middle].end < startOffset) low = middle + 1;
      else high = middle;
    }
    while (this.all[high]?.start < endOffset) high++;
    return this.all.slice(low, high);
  }

  /** Gives the range's count to the lines that lie wholly in it, and returns those that it touches. */
  apply(range) {
    const touched = this.touchedBy(range);
    for (const line of touched) {
      if (range.startOffset <= line.start && line.end <= range.endOffset) line.count = range.count;
    }
    return touched;
  }
}
