// `node:test/reporters`: the built-in reporters, in the forms that `stream.compose` takes.

import { load } from 'native:loader';
import { hasColors } from '../../util/colors.js';
import { FORMATTERS } from './formatters.js';

const formatterFor = (name) => new (FORMATTERS[name]())({ colors: hasColors(process.stdout) });

function asGenerator(name) {
  return async function* reporter(events) {
    const formatter = formatterFor(name);
    for await (const { type, data } of events)
      yield* (formatter.pieces?.(type, data) ?? [formatter.format(type, data)]).filter(Boolean);
    yield* [formatter.finish()].filter(Boolean);
  };
}

/** The result works with or without `new`. */
function asTransform(name) {
  return function reporter() {
    const formatter = formatterFor(name);
    return new (load('stream/transform.js').Transform)({
      writableObjectMode: true,
      transform: ({ type, data }, _, done) => done(null, formatter.format(type, data) || undefined),
      flush: (done) => done(null, formatter.finish() || undefined),
    });
  };
}

export default {
  dot: asGenerator('dot'),
  junit: asGenerator('junit'),
  spec: asTransform('spec'),
  tap: asGenerator('tap'),
  lcov: asTransform('lcov'),
};
