// `vm.compileFunction`

import { compileBody, sourceMappingUrl } from 'native:vm';
import { invalidArgType } from '../internal/errors.js';
import { validateArray, validateObject, validateString } from '../internal/validators.js';
import { realmOf } from './context.js';
import { readOrigin, reportCachedData, withImporter } from './options.js';

export function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateArray(params, 'params');
  for (const [index, name] of params.entries()) validateString(name, `params[${index}]`);
  const origin = withImporter(readOrigin(options, ''), options, () => compiled);
  const { parsingContext, contextExtensions = [] } = options;
  if (parsingContext !== undefined && realmOf(parsingContext) === undefined) {
    throw invalidArgType('options.parsingContext', 'Context', parsingContext);
  }
  validateArray(contextExtensions, 'options.contextExtensions');
  for (const [index, extension] of contextExtensions.entries()) {
    validateObject(extension, `options.contextExtensions[${index}]`);
  }

  const compiled = compileBody(code, params, origin, realmOf(parsingContext), contextExtensions);
  const sourceMapURL = sourceMappingUrl(code);
  if (sourceMapURL !== undefined) compiled.sourceMapURL = sourceMapURL;
  reportCachedData(compiled, code, options);
  return compiled;
}
