# Writes the manual's textbook data into the current folder, with the columns that its samples use.
# It needs install.packages(c("AER", "quantreg")).
get_data <- function(name, package) get(data(list = name, package = package, envir = environment()))
write_data <- function(table, name) write.csv(table, paste0(name, ".csv"), row.names = FALSE)

write_data(cbind(model = rownames(mtcars), mtcars), "mtcars")
write_data(setNames(stackloss, c("airflow", "watertemp", "acidconc", "stackloss")), "stackloss")
write_data(get_data("engel", "quantreg"), "engel")
write_data(data.frame(year = 1960:1995, get_data("USGasG", "AER")), "gasoline-1960")

oecd <- get_data("OECDGas", "AER")
write_data(with(oecd, data.frame(
  country = toupper(country), year,
  lgaspcar = gas, lincomep = income, lrpmg = price, lcarpcap = cars
)), "gasoline-oecd")

# The textbooks leave out the eleventh firm.
firms <- subset(get_data("Grunfeld", "AER"), firm != "American Steel")
write_data(with(firms, data.frame(
  firm = as.integer(firm), year, inv = invest, value, capital
)), "grunfeld")

women <- get_data("PSID1976", "AER")
write_data(with(women, data.frame(
  wage = ifelse(participation == "yes", wage, NA),
  educ = education, exper = experience, fatheduc = feducation, motheduc = meducation
)), "mroz")
