# The library puts the arguments' values before this file, and a cluster's additions and the last steps after it.
FROM $BASE_IMAGE AS runtime
USER root
COPY certificates/ /usr/local/share/ca-certificates/spark-yarn/
COPY build/with-mirrors build/install-debian-packages /opt/spark-yarn/build/
# Every step runs inside with-mirrors, which takes the mirrors' addresses out of its environment.
SHELL ["/opt/spark-yarn/build/with-mirrors", "/bin/sh", "-c"]
# Java's package fails to configure without the manual folder, which slim images drop.
RUN mkdir -p /usr/share/man/man1 \
 && /opt/spark-yarn/build/install-debian-packages ca-certificates curl nodejs openjdk-17-jre-headless procps python3 tini \
 && update-ca-certificates >/dev/null 2>&1 \
 && ln -s /usr/lib/jvm/java-17-openjdk-"$(dpkg --print-architecture)" /opt/jre

FROM runtime AS fetch
RUN /opt/spark-yarn/build/install-debian-packages gcc maven python3-pip python3-setuptools python3-wheel
COPY build/ /opt/spark-yarn/build/
COPY hadoop.sha256 spark-requirement.txt /opt/spark-yarn/build/
ARG HADOOP_VERSION
WORKDIR /opt/spark-yarn/build
RUN ./fetch-spark /fetched/spark & spark=$!; \
    ./fetch-hadoop "$HADOOP_VERSION" /fetched/hadoop && wait $spark
COPY native/ /opt/spark-yarn/native/
RUN mkdir /fetched/spark-yarn \
 && gcc -Wall -O2 -shared -fPIC -nostdlib -o /fetched/spark-yarn/local-listen.so /opt/spark-yarn/native/local-listen.c

FROM runtime AS spark-yarn
COPY --from=fetch /fetched/ /opt/
COPY opt/ /opt/
ENV JAVA_HOME=/opt/java HADOOP_HOME=/opt/hadoop SPARK_HOME=/opt/spark \
    HADOOP_CONF_DIR=/etc/hadoop/conf SPARK_CONF_DIR=/etc/hadoop/conf \
    PATH=/opt/hadoop/bin:/opt/spark/bin:/opt/spark-yarn/bin:$PATH LANG=C.UTF-8
RUN /opt/spark-yarn/build/install && /opt/spark-yarn/build/archive-classes
ENTRYPOINT ["tini", "--", "entrypoint"]
CMD ["bash"]
