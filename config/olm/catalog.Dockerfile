# docker build --file config/olm/catalog.Dockerfile --tag dsc-operator-catalog:0.2.0 config/catalog
FROM quay.io/operator-framework/opm:v1.59.0
LABEL operators.operatorframework.io.index.configs.v1=/configs
COPY . /configs/
RUN ["/bin/opm", "serve", "/configs", "--cache-dir=/tmp/cache", "--cache-only"]
ENTRYPOINT ["/bin/opm"]
CMD ["serve", "/configs", "--cache-dir=/tmp/cache"]
