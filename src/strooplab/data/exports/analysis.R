# strooplab's ANOVA again with afex, and mixed models with lme4. Change it as you like.
# Run it with `Rscript analysis.R`, or source it in RStudio.
# It needs install.packages(c("afex", "lme4")).

suppressMessages({
  library(afex)
  library(lme4)
})
options(width = 200)  # the contrasts have long names

script <- c(sys.frames()[1][[1]]$ofile, sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."

read_table <- function(name) {
  # Everything is read as text first, so that the participants 007 and 7 stay two people.
  table <- read.csv(file.path(folder, name), colClasses = "character", na.strings = "",
                    encoding = "UTF-8", check.names = FALSE)
  names(table) <- gsub("[^A-Za-z0-9_]", "", names(table), useBytes = TRUE)  # a byte order mark
  table
}

design <- read_table("design.csv")
trials <- read_table("trials.csv")
is_text <- names(trials) %in% c("participant", "session", "shown", design$column)
trials[!is_text] <- type.convert(trials[!is_text], as.is = TRUE, na.strings = character())
trials$log_rt <- log(trials$rt_ms)
trials$mistake <- trials[["error"]]  # the kind of error, in strooplab's own files
trials$error <- 1 - trials$correct
if (any(trials$simulated == 1)) cat("SIMULATED DATA: these include trials that no person played.\n")

# `status` is "kept" where a trial's RT counts. Errors are counted over all the analysis's trials.
cell_means <- function(own, factors, measure) {
  cells <- c("participant", factors)
  if (measure == "error") return(aggregate(own[measure], own[cells], mean))
  own <- own[own$status == "kept", ]
  # strooplab averages each session first, so that a long one weighs no more than a short one.
  sessions <- aggregate(own[measure], c(own[cells], list(.session = paste(own$session))), mean)
  aggregate(sessions[measure], sessions[cells], mean)
}

anova_of <- function(own, rows, measure) {
  means <- cell_means(own, rows$column, measure)
  if (var(means[[measure]]) == 0) return(NULL)  # such as a study without one error
  role <- function(name) if (any(rows$role == name)) rows$column[rows$role == name]
  model <- suppressMessages(aov_ez("participant", measure, means, within = role("within"),
                                   between = role("between"), type = 3))
  plain <- anova(model, correction = "none", es = "pes")
  corrected <- anova(model, correction = "GG", es = "ges")
  named <- function(columns) paste(sort(rows$factor[match(columns, rows$column)]), collapse = ":")
  data.frame(analysis = rows$analysis[1], variant = rows$variant[1],
             effect = sapply(strsplit(rownames(plain), ":"), named), measure = measure,
             F = plain$F, df1 = plain$`num Df`, df2 = plain$`den Df`, p = plain$`Pr(>F)`,
             p_gg = corrected$`Pr(>F)`, ges = corrected$ges, pes = plain$pes)
}

# Each coefficient is the difference that its name says: a level less the one before it, averaged
# over the other factors. An interaction's is the difference of such differences.
with_contrasts <- function(own, rows) {
  for (i in seq_len(nrow(rows))) {
    values <- own[[rows$column[i]]]
    levels <- unique(values[order(own[[rows$place[i]]])])
    n <- length(levels)
    coding <- solve(rbind(1 / n, diff(diag(n))))[, -1, drop = FALSE]
    colnames(coding) <- paste0("[", levels[-1], " - ", levels[-n], "]")
    own[[rows$column[i]]] <- `contrasts<-`(factor(values, levels), value = coding)
  }
  own
}

# From people's cell means, so these are the differences of strooplab's follow-ups. The mixed model
# has the same contrasts but weighs trials, so its estimates are close to them and not equal.
differences_of <- function(own, rows) {
  coding <- lapply(own[rows$column], contrasts)
  formula <- as.formula(paste("rt_ms ~", paste(rows$column, collapse = " * ")))
  ms <- coef(lm(formula, cell_means(own, rows$column, "rt_ms"), contrasts = coding))[-1]
  data.frame(analysis = rows$analysis[1], variant = rows$variant[1], contrast = names(ms), ms = ms)
}

mixed_models <- function(own, rows) {
  fixed <- paste(rows$column, collapse = " * ")
  slope <- paste(c("1", head(rows$column[rows$role == "within"], 1)), collapse = " + ")
  # A handful of colour words is no sample of items.
  items <- if (length(unique(own[["shown"]])) > 12) "+ (1 | shown)"
  list(
    rt = lmer(as.formula(paste("rt_ms ~", fixed, "+ (", slope, "| participant)", items)),
              own[own$status == "kept", ]),
    errors = if (any(own$error == 1)) {
      glmer(as.formula(paste("error ~", fixed, "+ (1 | participant)", items)), own,
            family = binomial, nAGQ = 0)
    }
  )
}

anovas <- differences <- NULL
models <- list()
for (rows in split(design, as.integer(design$analysis))) {
  own <- trials[trials[[paste0("in_analysis_", rows$analysis[1])]] == 1, ]
  cat("\n==== Analysis ", rows$analysis[1], ": ", rows$variant[1], " ====\n\n", sep = "")
  table <- do.call(rbind, lapply(c("rt_ms", "log_rt", "error"), anova_of, own = own, rows = rows))
  shown <- c("effect", "measure", "F", "df1", "df2", "p_gg", "ges", "pes")
  print(data.frame(lapply(table[shown], function(x) if (is.numeric(x)) round(x, 4) else x)), row.names = FALSE)
  anovas <- rbind(anovas, table)
  own <- with_contrasts(own, rows)
  found <- differences_of(own, rows)
  cat("\n")
  print(found[c("contrast", "ms")], row.names = FALSE)
  differences <- rbind(differences, found)
  models[[rows$analysis[1]]] <- fitted <- mixed_models(own, rows)
  for (model in Filter(Negate(is.null), fitted)) {
    cat("\n")
    print(summary(model), correlation = FALSE)
  }
}
if (is.null(anovas)) {
  cat("These trials have no design to test. They are in the data frame `trials`.\n")
} else {
  # The last column tells strooplab that this table holds no trials.
  marks <- list(simulated = any(trials$simulated == 1), strooplab_table = 1)
  write.csv(cbind(anovas, marks), file.path(folder, "anova_from_r.csv"), row.names = FALSE)
  write.csv(cbind(differences, marks), file.path(folder, "differences_from_r.csv"), row.names = FALSE)
}
