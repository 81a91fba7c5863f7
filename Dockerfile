FROM python:3.11-bookworm AS build
# Such as "encoder,tagger", and the spaCy pipelines for the tagger, such as "en_core_web_sm nl_core_news_sm".
ARG EXTRAS=""
ARG TAGGERS=""
RUN python -m venv /opt/readerly
ENV PATH=/opt/readerly/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY . .
RUN pip install --constraint requirements.txt ".${EXTRAS:+[$EXTRAS]}"
RUN for name in $TAGGERS; do python -m spacy download "$name" || exit 1; done

FROM python:3.11-slim-bookworm
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --home-dir /data --no-create-home readerly \
    && install --directory --owner readerly --group readerly --mode 700 /data /uploads
COPY --from=build /opt/readerly /opt/readerly
ENV PATH=/opt/readerly/bin:$PATH READERLY_HOME=/data
USER readerly
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["readerly", "serve", "--host", "0.0.0.0"]
