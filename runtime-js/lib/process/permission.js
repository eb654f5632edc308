import { isPermitted } from 'native:process';
import { validateString } from '../internal/validators.js';

export const permission = Object.freeze({
  has(scope, reference) {
    validateString(scope, 'scope');
    return isPermitted(scope, reference);
  },
});
