/** The exit statuses that every command shares. */
export const ExitStatus = { fine: 0, atFault: 1, wrongCall: 2 } as const;

/** Ends a command with a status, and with a message in place of a stack trace. */
export class Exit extends Error {
  constructor(
    readonly status: number,
    message = '',
  ) {
    super(message);
  }
}
