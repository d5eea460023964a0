import { UploadStep } from './step';

/** Makes the buckets that are missing. */
export interface BucketsSpec {
  readonly command: 'buckets';
  readonly buckets: string[];
}

/** Puts text, or else the file or folder at `Paths.input`, into a bucket. */
export interface S3UploadSpec extends UploadStep {
  readonly command: 's3-upload';
  readonly bucket: string;
  readonly key: string;
  readonly content?: string;
}

/** Runs the SQL files at `Paths.input`, named `0.sql` and so on, unless the catalog has had them. */
export interface SqlSpec {
  readonly command: 'sql';
  /** What the user calls each file. */
  readonly names: string[];
}

/** The principals in each keytab, by the keytab's name. A principal is given without its realm. */
export type Keytabs = Record<string, string[]>;

/** Makes the realm if there is none, and makes its principals and keytabs match these. */
export interface KeytabsSpec {
  readonly command: 'keytabs';
  readonly realm: string;
  /** `host:port` */
  readonly kdc: string;
  readonly keytabs: Keytabs;
  /** All that a NodeManager gets, since jobs can read it. */
  readonly nodeKeytabs: Keytabs;
}

/** Relays requests for a Maven repository's files to `address`, which may hold credentials. */
export interface MavenMirrorSpec {
  readonly command: 'maven-mirror';
  readonly address: string;
  readonly port: number;
}

export type PartSpec = BucketsSpec | S3UploadSpec | SqlSpec | KeytabsSpec | MavenMirrorSpec;
