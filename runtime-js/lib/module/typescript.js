import { stripTypes } from 'native:module';
import { Buffer } from '../buffer/buffer.js';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../internal/validators.js';

let hasWarned = false;

/** Blanks out the types in `code`, or with `mode: 'transform'` also compiles enums and namespaces. */
export function stripTypeScriptTypes(code, options = {}) {
  if (!hasWarned) {
    hasWarned = true;
    const warning = 'stripTypeScriptTypes is an experimental feature and might change at any time';
    process.emitWarning(warning, 'ExperimentalWarning');
  }
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip', 'transform']);
  validateBoolean(sourceMap, 'options.sourceMap');
  validateString(sourceUrl, 'options.sourceUrl');
  if (mode === 'strip') validateOneOf(sourceMap, 'options.sourceMap', [false, undefined]);

  const [output, map] = stripTypes(code, sourceUrl, mode === 'transform', sourceMap);
  if (map !== undefined) {
    return `${output}\n\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
  }
  return sourceUrl ? `${output}\n\n//# sourceURL=${sourceUrl}` : output;
}
