// The runner's settings, from the flags.

import { runtimeOptions } from 'native:options';
import { invalidArgValue } from '../internal/errors.js';

/** Takes a `RegExp`, its source, or a literal such as `/name/i`. */
export function toPattern(value, name) {
  if (value instanceof RegExp) return value;
  const [, source = value, flags] = /^\/(.*)\/([a-z]*)$/s.exec(value) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidArgValue(name, value, `is an invalid regular expression. ${error.message}`);
  }
}

const patternsOf = (values, name) => values.map((value) => toPattern(value, name));

export function settingsFromFlags() {
  return {
    isChild: process.env.NODE_TEST_CONTEXT === 'child-v8',
    only: runtimeOptions.test.only,
    forceExit: runtimeOptions.test.forceExit,
    timeout: runtimeOptions.test.timeout || Infinity,
    namePatterns: patternsOf(runtimeOptions.test.namePatterns, '--test-name-pattern'),
    skipPatterns: patternsOf(runtimeOptions.test.skipPatterns, '--test-skip-pattern'),
  };
}
