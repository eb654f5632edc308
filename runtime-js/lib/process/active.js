// What is open, as metrics clients and leak finders ask for it.

import { openHandles, openRequests } from 'native:process';
import { kOwner } from '../internal/owner.js';

/** @returns {object[]} */
export const _getActiveHandles = () => openHandles().map((handle) => handle[kOwner] ?? handle);

/** @returns {object[]} */
export const _getActiveRequests = () => openRequests();
