import { closeSync } from 'native:fs';
import { warnDeprecated } from '../../util/deprecate.js';

const ADVICE =
  'Closing a FileHandle object on garbage collection is deprecated. ' +
  'Please close FileHandle objects explicitly using FileHandle.prototype.close(). ' +
  'In the future, an error will be thrown if a file descriptor is closed during garbage collection.';

/** Closes the descriptor of a `FileHandle` that was collected while it was open. */
export function closeAbandoned(fd) {
  try {
    closeSync(fd);
  } catch {
    // The program closed it by its number.
    return;
  }
  process.emitWarning(`Closing file descriptor ${fd} on garbage collection`);
  warnDeprecated(ADVICE, 'DEP0137');
}
