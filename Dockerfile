FROM python:3.11-slim AS build
RUN python -m venv /opt/trimwatch
COPY . /source
RUN /opt/trimwatch/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 trimwatch
COPY --from=build /opt/trimwatch /opt/trimwatch
ENV PATH=/opt/trimwatch/bin:$PATH \
    TRIMWATCH_HOST=0.0.0.0 \
    TRIMWATCH_METRICS_PORT=8000
USER 10001
WORKDIR /home/trimwatch
RUN trimwatch compile && mkdir -p .local/share/trimwatch
VOLUME /home/trimwatch/.local/share/trimwatch

EXPOSE 8000
# The check sees the environment alone, so move the port with TRIMWATCH_PORT and not --port.
HEALTHCHECK --start-period=30s CMD ["python", "-m", "trimwatch.service.cli.probe"]
ENTRYPOINT ["trimwatch"]
CMD ["serve"]
