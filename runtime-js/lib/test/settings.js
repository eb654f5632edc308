// The runner's settings, from the flags.

import { flag, flagValue, flagValues } from 'native:flags';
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

const patternsOf = (name) => flagValues(name).map((value) => toPattern(value, name));

export function settingsFromFlags() {
  return {
    isChild: process.env.NODE_TEST_CONTEXT === 'child-v8',
    only: flag('--test-only'),
    forceExit: flag('--test-force-exit'),
    timeout: Number(flagValue('--test-timeout')) || Infinity,
    namePatterns: patternsOf('--test-name-pattern'),
    skipPatterns: patternsOf('--test-skip-pattern'),
  };
}
