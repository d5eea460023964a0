const STATUS_BY_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** Does the work. A signal that comes meanwhile ends this process, but only after `cleanUp`. */
export async function withCleanUpOnSignal<T>(cleanUp: () => Promise<unknown>, work: () => Promise<T>): Promise<T> {
  const listeners = Object.entries(STATUS_BY_SIGNAL).map(
    ([signal, status]) => [signal, () => void cleanUp().finally(() => process.exit(status))] as const,
  );
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    return await work();
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  }
}
