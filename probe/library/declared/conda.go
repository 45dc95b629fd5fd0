package declared

import (
	"strings"

	"lcp-configure/probe/library/document"
)

// sameInConda are widely used conda packages that install the Python distribution of the same name.
// Nothing in an environment file tells these from libraries such as zlib.
const sameInConda = ` aiohttp altair astropy attrs beautifulsoup4 biopython black bokeh boto3 cartopy cffi click cryptography cython
 django fastapi flake8 flask geopandas h5py httpx hypothesis imageio ipykernel ipython ipywidgets jax jinja2 joblib jsonschema
 jupyterlab keras lxml matplotlib more-itertools mypy netcdf4 networkx nltk notebook numba numpy openpyxl packaging pandas pillow
 plotly polars psutil pyarrow pydantic pydantic-settings pyproj pytest python-dateutil python-dotenv pytz pyyaml rasterio requests
 rich scikit-image scikit-learn scipy seaborn shapely six spacy sphinx sqlalchemy statsmodels streamlit sympy torchaudio torchvision
 tqdm transformers typer typing-extensions urllib3 uvicorn xarray zarr `

// condaDistribution returns the normal name of the distribution that a conda package installs, if that is known.
func condaDistribution(name string) (distribution string, known bool) {
	switch name = NormalName(name); name {
	case "pytorch":
		return "torch", true
	case "matplotlib-base":
		return "matplotlib", true
	case "pytables":
		return "tables", true
	case "msgpack-python":
		return "msgpack", true
	}
	return name, strings.Contains(sameInConda, " "+name+" ") || strings.Contains(sameInConda, " "+name+"\n")
}

func (m *manifest) addConda(name, version, marker, file string) {
	specifier := condaSpecifier(version)
	if name == "python" {
		m.requiresPython = specifier
		return
	}
	requirement := newRequirement(name, Constraint{Specifier: specifier, Marker: marker, File: file})
	distribution, known := condaDistribution(name)
	requirement.NormalName, requirement.CondaOnly = distribution, !known
	m.runtime = append(m.runtime, requirement)
}

// condaSpecifier translates what follows the name: "=1.2", " 1.2.* build", ">=1,<2|3", "=1.2=build".
func condaSpecifier(text string) string {
	text, _, _ = strings.Cut(text, "[")
	var alternatives []string
	for alternative := range strings.SplitSeq(text, "|") {
		var clauses []string
		for clause := range strings.SplitSeq(alternative, ",") {
			operator, version := cutOperator(clause)
			if build := strings.IndexAny(version, " ="); build >= 0 {
				version = version[:build]
			}
			prefix := strings.TrimRight(version, ".*")
			isPrefix := operator == "" || operator == "=" || prefix != version && operator == "=="
			switch {
			case prefix == "":
			case isPrefix:
				clauses = append(clauses, "=="+prefix+".*")
			case operator == "!=":
				clauses = append(clauses, operator+version)
			default:
				clauses = append(clauses, operator+prefix)
			}
		}
		alternatives = append(alternatives, strings.Join(clauses, ","))
	}
	return strings.Join(alternatives, "||")
}

// IsCondaFile reports whether a file's name is a usual one for a conda environment.
func IsCondaFile(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, ".yml"), ".yaml")
	return stem != name && (strings.Contains(stem, "environment") || stem == "conda" || stem == "env" || strings.HasPrefix(stem, "conda-env"))
}

// condaEnvironment reads environment.yml. Its variants, such as environment-dev.yml, are for development.
func (r *reader) condaEnvironment() manifest {
	var m manifest
	for _, name := range r.list(r.dir) {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, ".yml"), ".yaml")
		if !IsCondaFile(name) {
			continue
		}
		found := r.condaFile(r.path(name))
		if stem == "environment" && m.runtime == nil {
			m.file = r.path(name)
			m.requiresPython, m.runtime = found.requiresPython, found.runtime
		} else {
			m.development = append(m.development, found.runtime...)
		}
	}
	return m
}

func (r *reader) condaFile(file string) (m manifest) {
	pip := newPipParser(r)
	for _, entry := range r.decode(file, document.ParseYAML).Get("dependencies").Items() {
		for _, line := range entry.Get("pip").Texts() {
			pip.line(line, file, false)
		}
		spec := entry.Text()
		if _, afterChannel, found := strings.Cut(spec, "::"); found {
			spec = afterChannel
		}
		if name, version := cutName(spec); name != "" && !strings.Contains(spec, "://") {
			m.addConda(name, version, "", file)
		}
	}
	m.runtime = append(m.runtime, pip.requirements...)
	return m
}
