export * from './cluster';
export * from './forecast';
export * from './jobs';
export * from './queues';
export * from './spark';
export * from './units';
