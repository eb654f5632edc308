// `node:test/reporters`: the built-in reporters, in the forms that `stream.compose` takes.

import { load } from 'native:loader';
import { notImplemented } from '../../internal/errors.js';
import { hasColors } from '../../util/colors.js';
import { FORMATTERS } from './formatters.js';

const formatterFor = (name) => new (FORMATTERS[name]())({ colors: hasColors(process.stdout) });

function asGenerator(name) {
  return async function* reporter(events) {
    const formatter = formatterFor(name);
    for await (const { type, data } of events) {
      const text = formatter.format(type, data);
      if (text) yield text;
    }
    yield formatter.finish();
  };
}

/** Works with or without `new`. */
function spec() {
  const formatter = formatterFor('spec');
  return new (load('stream/transform.js').Transform)({
    writableObjectMode: true,
    transform: ({ type, data }, _, done) => done(null, formatter.format(type, data) || undefined),
    flush: (done) => done(null, formatter.finish() || undefined),
  });
}

function lcov() {
  throw notImplemented('The lcov reporter');
}

export default { dot: asGenerator('dot'), junit: asGenerator('junit'), spec, tap: asGenerator('tap'), lcov };
