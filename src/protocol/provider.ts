// The binding pins 3.6.2 exactly. Nothing here needs more, and nothing in 4.x breaks it.
export const PROVIDER_VERSIONS = '>= 3.6.2, < 5.0.0';
