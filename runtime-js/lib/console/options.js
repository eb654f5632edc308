// The arguments of the `Console` constructor.

import { codedError } from '../internal/errors.js';
import { validateInteger, validateObject, validateOneOf } from '../internal/validators.js';

const MAX_GROUP_INDENTATION = 1000;

const isWritable = (stream) => typeof stream?.write === 'function';

export function readOptions(first, second, third) {
  const given = !first || isWritable(first) ? { stdout: first, stderr: second, ignoreErrors: third } : first;
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode, inspectOptions, groupIndentation } = given;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (isWritable(stream)) continue;
    throw codedError(
      TypeError,
      'ERR_CONSOLE_WRITABLE_STREAM',
      `Console expects a writable stream instance for ${name}`,
    );
  }
  if (colorMode !== undefined) validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined)
    validateInteger(groupIndentation, 'groupIndentation', 0, MAX_GROUP_INDENTATION);
  if (inspectOptions !== undefined) {
    validateObject(inspectOptions, 'options.inspectOptions');
    const perStream = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
    if (colorMode !== undefined && perStream.some((options) => options.colors !== undefined)) {
      const message =
        'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
      throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
    }
  }
  return { stdout, stderr, ignoreErrors: Boolean(ignoreErrors), colorMode, inspectOptions, groupIndentation };
}
