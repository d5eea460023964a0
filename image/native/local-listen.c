/*
 * Loaded into every process through /etc/ld.so.preload. It keeps other machines from the ports of daemons and jobs.
 *
 * An engine whose FORWARD policy is ACCEPT routes its neighbours' packets to any port of a container, and a container
 * without privileges can have no firewall. So each listening socket answers with a time to live of 1. Its replies reach
 * the host and the containers on the same network, and are dropped by the first router, which is the host itself.
 * Outgoing connections are not changed.
 */

/*
 * No header is included. Debian's libc6-dev needs the exact version of the base image's libc6, which a mirror without
 * security updates does not have. These values are the same on every processor that Linux runs on.
 */
enum { F_OK = 0, IPPROTO_IP = 0, IP_TTL = 2, IPPROTO_IPV6 = 41, IPV6_UNICAST_HOPS = 16 };
#define RTLD_NEXT ((void *)-1L)
int access(const char *path, int mode);
int atoi(const char *text);
void *dlsym(void *library, const char *name);
char *getenv(const char *name);
int getsockname(int descriptor, void *address, unsigned *length);
int setsockopt(int descriptor, int level, int option, const void *value, unsigned length);

/* Only a cluster's own containers have this folder. A user's container that runs the same image is left alone. */
#define CLUSTER_FOLDER "/var/lib/cluster/status"

/* Some engines forward a published port across a router. The agent checks that port's callers itself. */
static int is_published(int descriptor) {
  const char *published = getenv("SPARK_YARN_PUBLISHED_PORT");
  /* How an IPv4 address and an IPv6 address both begin. */
  struct { unsigned char family[2], port[2]; } address;
  unsigned length = sizeof address;
  if (!published || getsockname(descriptor, &address, &length) != 0) return 0;
  return address.port[0] * 256 + address.port[1] == atoi(published);
}

int listen(int descriptor, int backlog) {
  if (access(CLUSTER_FOLDER, F_OK) == 0 && !is_published(descriptor)) {
    const int hops = 1;
    /* Each call fails, and does no harm, on a socket of another family. */
    setsockopt(descriptor, IPPROTO_IP, IP_TTL, &hops, sizeof hops);
    setsockopt(descriptor, IPPROTO_IPV6, IPV6_UNICAST_HOPS, &hops, sizeof hops);
  }
  int (*libc_listen)(int, int) = dlsym(RTLD_NEXT, "listen");
  return libc_listen(descriptor, backlog);
}
