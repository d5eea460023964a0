import { JobSpec } from './specs';

/** Submits a job. The driver's output goes to standard output, and all else to standard error. */
export interface JobRequest {
  readonly action: 'job';
  readonly job: JobSpec;
}

/** Calls a daemon's REST API and prints the reply. */
export interface WebRequest {
  readonly action: 'web';
  readonly daemon: 'nameNode' | 'resourceManager' | 's3';
  readonly path: string;
  readonly user: string;
  readonly method?: string;
  readonly query?: Record<string, string>;
  /** The carried file to send to where the daemon redirects. */
  readonly upload?: string;
}

/** Ties a test's cluster to its owner: if the input ends without `LET_GO`, every container of the cluster ends. */
export interface LeaseRequest {
  readonly action: 'lease';
}

/** Kills every application that still runs. */
export interface KillRequest {
  readonly action: 'kill';
  readonly reason: string;
}

export type SessionRequest = JobRequest | WebRequest | LeaseRequest | KillRequest;

export interface CarriedEntry {
  /** Relative to the session's input folder. */
  readonly name: string;
  /** A folder has none. */
  readonly size?: number;
  readonly executable?: boolean;
}

/**
 * The first line that the host writes to `agent.js session`. The files' bytes follow, one after the other. The input
 * then stays open for as long as the host wants the work done, so that one Docker call does everything and nothing
 * outlives its caller.
 */
export interface SessionHeader {
  readonly id: string;
  readonly request: SessionRequest;
  readonly entries: CarriedEntry[];
}

/** Written after the files, it ends the session and leaves its work alone. */
export const LET_GO = '\n';

/** What a daemon's container exits with when its lease has lapsed. */
export const ABANDONED_STATUS = 86;

export const sessionFolder = (id: string) => `/tmp/session-${id}`;
export const sessionInput = (id: string) => `${sessionFolder(id)}/input`;
