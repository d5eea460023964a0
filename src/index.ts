export * from './forecast';
export * from './queues';
export * from './spark';
export * from './units';
