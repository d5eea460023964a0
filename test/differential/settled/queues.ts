import { Settled } from './types';

export const LAYOUTS: Settled[] = [];
