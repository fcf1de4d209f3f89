package taint

import "strings"

// longestVariable bounds what a ledger keeps of a script.
const longestVariable = 256

// observeScript notes the ways in which shell text could pass data on to a later spawn.
func (l *ledger) observeScript(script string) {
	l.piped = l.piped || hasPipeOrRedirect(script)
	for statement := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		statement = strings.TrimSpace(statement)
		switch keyword, rest, _ := strings.Cut(statement, " "); keyword {
		case "export", "declare", "readonly", "local":
			statement = strings.TrimSpace(rest)
		}
		name := leadingName(statement)
		value, assigns := strings.CutPrefix(statement[len(name):], "=")
		if !assigns || name == "" || len(name) > longestVariable {
			continue
		}
		if _, secret := l.secretVariableIn(value); secret {
			put(&l.variables, strings.Clone(name), true)
		}
	}
}

func hasPipeOrRedirect(script string) bool {
	var quote byte
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '|' || c == '<' || c == '>':
			return true
		}
	}
	return false
}

// secretVariableIn returns the first variable, written $NAME or ${NAME}, that holds a secret.
func (l *ledger) secretVariableIn(text string) (string, bool) {
	for {
		var found bool
		if _, text, found = strings.Cut(text, "$"); !found {
			return "", false
		}
		if name := leadingName(strings.TrimPrefix(text, "{")); isSecretVariable(name) || l.variables[name] {
			return name, true
		}
	}
}

func leadingName(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r != '_' && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if end < 0 {
		return text
	}
	return text[:end]
}

func isSecretVariable(name string) bool {
	switch name {
	case "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "GEMINI_API_KEY", "MISTRAL_API_KEY", "COHERE_API_KEY",
		"GROQ_API_KEY", "OPENROUTER_API_KEY",
		"AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_ACCESS_KEY_ID", "GOOGLE_APPLICATION_CREDENTIALS",
		"GCLOUD_TOKEN", "AZURE_CLIENT_SECRET",
		"GITHUB_TOKEN", "GH_TOKEN", "GITLAB_TOKEN", "BITBUCKET_TOKEN",
		"STRIPE_SECRET_KEY", "STRIPE_API_KEY", "TWILIO_AUTH_TOKEN", "SENDGRID_API_KEY",
		"DATABASE_URL", "DB_URL", "POSTGRES_PASSWORD", "MYSQL_PASSWORD", "MONGO_URL", "REDIS_URL",
		"NPM_TOKEN", "PYPI_TOKEN", "CARGO_REGISTRY_TOKEN", "DOCKER_PASSWORD", "DOCKERHUB_TOKEN":
		return true
	}
	return false
}
