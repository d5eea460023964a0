/** Where clients reach Spark Connect in its container, and the port that is published. */
export const CONNECT_PORT = 15002;
